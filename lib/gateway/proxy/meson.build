lib_sources += files('ending.c', 'proxy.c', 'skill.c', 'upkeep.c')
subdir('listing')
subdir('pool')
subdir('session')

embedded_texts += {'mw_skill_text': meson.project_source_root() / 'skills/mcpw/SKILL.md'}
