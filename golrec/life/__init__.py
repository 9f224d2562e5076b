"""Rules, boards and engines. Knows no file, colour or clock."""
