engine_include = include_directories('.')

engine_deps = [
  cc.find_library('m'),
  cc.find_library('bz2', has_headers: 'bzlib.h'),
  dependency('threads'),
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
]
foreach name : ['gmodule-no-export-2.0', 'cairo', 'hdf5', 'liblz4', 'libzstd', 'zlib']
  engine_deps += dependency(name, method: 'pkg-config', include_type: 'system')
endforeach

# The only code built for AVX2, and only called where the processor has it.
engine_avx2 = []
if have_x86
  engine_avx2 = static_library('spotcheck-avx2',
    files(
      'find/classic/strip-avx2.c',
    ),
    c_args: [type_checks, '-mavx2'],
    include_directories: root_include,
  )
endif

engine_lib = static_library('spotcheck',
  files(
    'compare/comparison.c',
    'compare/verdict.c',
    'core/error.c',
    'core/frame.c',
    'core/geometry.c',
    'core/header.c',
    'core/mask.c',
    'core/number.c',
    'core/parallel.c',
    'core/random.c',
    'core/settings.c',
    'core/spots.c',
    'core/system.c',
    'cuda/emulated.cpp',
    'find/algorithm.c',
    'find/classic/classic.c',
    'find/classic/cpu.c',
    'find/classic/reference.c',
    'find/classic/strip-portable.c',
    'find/engine-host.c',
    'find/engine-kernels.c',
    'find/engine.c',
    'find/finder.c',
    'find/gpu.c',
    'find/label-reference.c',
    'find/label.c',
    'find/resolution-mask.c',
    'find/result.c',
    'find/side.c',
    'io/bzip2-blocks.c',
    'io/cbf/binary.c',
    'io/cbf/byte-offset.c',
    'io/cbf/cbf.c',
    'io/dataset.c',
    'io/demo/crystal.c',
    'io/demo/demo.c',
    'io/expander.c',
    'io/format.c',
    'io/hdf5/array.c',
    'io/hdf5/bad-pixels.c',
    'io/hdf5/chunk.c',
    'io/hdf5/filters.c',
    'io/hdf5/hdf5.c',
    'io/hdf5/layout.c',
    'io/hdf5/library.c',
    'io/hdf5/metadata.c',
    'io/hdf5/shuffle.c',
    'io/hdf5/stack.c',
    'io/hdf5/transformations.c',
    'io/hdf5/values.c',
    'io/hdf5/virtual.c',
    'io/input.c',
    'io/json.c',
    'io/options.c',
    'io/pilatus.c',
    'io/samples.c',
    'io/units.c',
    'pipeline/bench.c',
    'pipeline/lane.c',
    'pipeline/pipeline.c',
    'pipeline/source.c',
    'render/colours.c',
    'render/image.c',
    'render/marks.c',
    'render/picture.c',
    'render/pixels.c',
    'render/scene.c',
    'render/viewport.c',
    'render/waves.c',
  ),
  c_args: type_checks,
  cpp_args: type_checks,
  include_directories: root_include,
  link_with: engine_avx2,
  dependencies: engine_deps,
)

engine_dep = declare_dependency(
  link_with: engine_lib,
  include_directories: [engine_include, root_include],
  dependencies: engine_deps,
)

subdir('cuda')
