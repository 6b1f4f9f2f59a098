# What every world runs. To add a land, copy the folder `ashlands` and list it here.
resources:
  - meadows
  - ashlands
  - barrow
  - standby
