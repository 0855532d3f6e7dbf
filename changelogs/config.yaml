---
title: groundwork.platform
changes_file: changelog.yaml
changes_format: combined
notesdir: fragments
keep_fragments: false
output:
  - {file: CHANGELOG.md, format: md}
