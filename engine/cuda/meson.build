if have_cuda
  # Meson 1.0 doesn't follow nvcc's includes. A copy that is remade with the emulation, which has the same ones, does.
  cuda_source = custom_target(
    input: ['gpu.cu', engine_lib.extract_objects('cuda/emulated.cpp')],
    output: 'gpu.cu',
    command: ['cp', '@INPUT0@', '@OUTPUT@'],
  )

  # Code for sm_80 also runs on 86 and 89. A GPU without code of its own compiles the PTX when it
  # first starts, which needs a driver as new as the toolkit.
  newer_gpus = []
  if meson.get_compiler('cuda').version().version_compare('>= 12.8')
    newer_gpus = ['-gencode=arch=compute_100,code=sm_100', '-gencode=arch=compute_120,code=sm_120']
  endif
  cuda_module = shared_module('spotcheck-cuda', cuda_source,
    include_directories: engine_include,
    cuda_args: [
      '-std=c++17',
      '--fmad=false', '--Werror=cross-execution-space-call',
      '--threads=0',
      '-lineinfo',
      '-Xcompiler=-fvisibility=hidden',
      '-gencode=arch=compute_75,code=sm_75',
      '-gencode=arch=compute_80,code=sm_80',
      '-gencode=arch=compute_90,code=[sm_90,compute_90]',
    ] + newer_gpus,
    # A debug build type would add -G, which makes device code useless for timing.
    override_options: ['buildtype=release', 'optimization=3', 'warning_level=2'],
    install: true,
    install_dir: get_option('libdir') / 'spotcheck',
  )
endif
