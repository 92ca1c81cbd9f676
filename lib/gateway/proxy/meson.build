lib_sources += files(
  'calls.c',
  'changes.c',
  'door.c',
  'ending.c',
  'entries.c',
  'errand.c',
  'events.c',
  'extras.c',
  'greeting.c',
  'inventory.c',
  'offer.c',
  'pace.c',
  'proxy.c',
  'relay.c',
  'roots.c',
  'services.c',
  'skill.c',
  'tasks.c',
  'upkeep.c',
  'upstream.c',
)
subdir('listing')

skill = import('fs').read(meson.project_source_root() / 'skills/mcpw/SKILL.md')
foreach special : ['\\', '"', '?']
  skill = skill.replace(special, '\\' + special)
endforeach
lib_sources += configure_file(
  input: 'skill_text.c.in',
  output: 'skill_text.c',
  configuration: {'skill': skill.replace('\n', '\\n"\n    "')},
)
