test_env.set('CLVIDEO_TEST_DOCTOR', doctor.full_path())
test_env.set('CLVIDEO_TEST_SIM', sim_module.full_path())

# The system's Python is the one that has the distribution's cv2.
system_python = find_program('/usr/bin/python3', 'python3')
foreach suite, pattern : {'commands': 'test_*.py', 'host': 'host_*.py'}
  test(suite, system_python,
    args: ['-B', '-m', 'unittest', 'discover', '-v', '-s', meson.current_source_dir(), '-p', pattern],
    env: test_env, depends: [plugin, doctor, demo, sim_module, loader], suite: suite, timeout: 1200)
endforeach

foreach device : ['vivante', 'gc7000', 'panfrost', 'v3d', 'mali', 'c66x']
  test(device + ' check', find_program('env'), env: test_env, suite: 'profiles', timeout: 1200,
    args: ['CLVIDEO_SIM=' + device, 'RUSTICL_ENABLE=' + device, 'LD_PRELOAD=' + sim_module.full_path(),
      'GST_CLVIDEO_PROBE=', doctor, 'check'],
    depends: sim_module)
endforeach
