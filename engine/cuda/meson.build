if have_cuda
  # Code for sm_80 also runs on 86 and 89; newer GPUs compile the PTX when they first start.
  cuda_module = shared_module('spotcheck-cuda', 'gpu.cu',
    include_directories: engine_include,
    cuda_args: [
      '-std=c++17',
      '--fmad=false',
      '--threads=0',
      '-lineinfo',
      '-Xcompiler=-fvisibility=hidden',
      '-gencode=arch=compute_75,code=sm_75',
      '-gencode=arch=compute_80,code=sm_80',
      '-gencode=arch=compute_90,code=[sm_90,compute_90]',
    ],
    # A debug build type would add -G, which makes device code useless for timing.
    override_options: ['buildtype=release', 'optimization=3', 'warning_level=2'],
    install: true,
    install_dir: get_option('libdir') / 'spotcheck',
  )
endif
