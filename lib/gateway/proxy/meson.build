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

embedded_texts += {'mw_skill_text': meson.project_source_root() / 'skills/mcpw/SKILL.md'}
