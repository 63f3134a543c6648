test_env.set('CLVIDEO_TEST_DOCTOR', doctor.full_path())
test_env.set('CLVIDEO_TEST_SIM', sim_module.full_path())

test('commands', find_program('python3'),
  args: ['-B', '-m', 'unittest', 'discover', '-v', '-s', meson.current_source_dir()],
  env: test_env, depends: [plugin, doctor, sim_module], suite: 'commands', timeout: 1200)
