site_name: golrec
use_directory_urls: false # so that the paths in raw HTML mean what they do on GitHub
hooks: [docs/site_layout.py]
not_in_nav: /golrec/
theme:
  name: material
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: { icon: material/weather-sunny, name: Switch to light }
validation:
  anchors: warn
markdown_extensions:
  - golrec
  - pymdownx.superfences
  - toc: # anchors as GitHub spells them
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
