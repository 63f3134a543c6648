test_env.set('CLVIDEO_TEST_DOCTOR', doctor.full_path())
test_env.set('CLVIDEO_TEST_SIM', sim_module.full_path())

foreach suite, pattern : {'commands': 'test_*.py', 'host': 'host_*.py'}
  test(suite, find_program('python3'),
    args: ['-B', '-m', 'unittest', 'discover', '-v', '-s', meson.current_source_dir(), '-p', pattern],
    env: test_env, depends: [plugin, doctor, sim_module, loader], suite: suite, timeout: 1200)
endforeach
