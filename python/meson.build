# The package, whole, in build/python. Only a wheel installs it.
patchelf = find_program('patchelf', required: get_option('wheel'))
have_python = patchelf.found() and get_option('b_sanitize') == 'none'
if have_python
  # Each file, and the folder under the package's own prefix where the engine looks for it.
  native = [public_lib, get_option('libdir'), plugin_host, get_option('libexecdir'), python_host, get_option('libexecdir')]
  if have_cuda
    native += [cuda_module, get_option('libdir') / 'spotcheck']
  endif
  python_package = custom_target('package',
    input: files('spotcheck/__init__.py', 'spotcheck/_library.py', 'spotcheck/_pickled.py', 'spotcheck/dials.py',
      'spotcheck/finding.py', 'spotcheck/frames.py', 'spotcheck/py.typed', 'spotcheck/testing.py'),
    output: 'spotcheck',
    command: [find_program('../build-aux/bundle-python'), '@OUTPUT@', '--sources', '@INPUT@', '--native', native],
    install: get_option('wheel'),
    install_dir: get_option('wheel') ? import('python').find_installation(pure: false).get_install_dir() : '',
    install_tag: 'python-runtime',
  )
  alias_target('python-package', python_package)
endif
