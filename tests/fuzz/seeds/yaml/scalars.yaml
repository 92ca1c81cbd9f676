%YAML 1.2
%TAG !e! tag:example.com,2000:
---
- [~, True, no, -.5e+3, 1., 0o17, 007, .inf, !e!x 1]
- |+
  text
- >-
  folded
- ? 'it''s'
  : 2024-01-01
...
