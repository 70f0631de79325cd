- name: practonaut
  _target_: practonaut_loop.PractonautLoop
