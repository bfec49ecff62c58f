AllCops:
  TargetRubyVersion: 3.1
  NewCops: enable
  SuggestExtensions: false
  # Compiler input: varied, and sometimes odd, on purpose.
  Exclude:
    - bench/programs/**/*
    - build/**/*
    - examples/**/*
    - tests/**/*
