messages: 4
snapshots:
  - north-B0317.txt
  - review-S-9002.xml
  - south-B0317.txt
