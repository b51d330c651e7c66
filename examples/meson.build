example_plugin = shared_module('finder', 'finder.c',
  c_args: type_checks,
  include_directories: [plugin_include, root_include],
)

if have_cuda
  shared_module('finder-cuda', 'finder.cu',
    include_directories: plugin_include,
    cuda_args: '-arch=sm_75',
    override_options: ['buildtype=release', 'optimization=3', 'warning_level=2'],
  )
endif

executable('compare', 'compare.c', c_args: type_checks, dependencies: public_dep)

install_data('compare.c', 'finder.c', 'finder.cu', 'finder_cupy.py', 'finder_numpy.py', 'scan.sbatch', 'suite.json', install_dir: doc_dir / 'examples')
