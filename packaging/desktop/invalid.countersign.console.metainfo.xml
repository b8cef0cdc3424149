<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- An id is a domain in reverse. The project has none, so this is below the reserved .invalid. -->
  <id>invalid.countersign.console</id>
  <name>Countersign</name>
  <summary>Approve what AI agents do to a PostgreSQL database</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Countersign stands between AI agents and a PostgreSQL database. Reads pass. Anything that could destroy data or
      change who sees it is held, and runs only against a receipt that a person has signed.
    </p>
    <p>
      The console shows each held statement with the rows that it would touch, its change to the schema, and whether
      your access rules still hold. It signs your decision with a key that is sealed in the system keychain.
    </p>
  </description>
  <launchable type="desktop-id">countersign-console.desktop</launchable>
  <provides>
    <binary>countersign</binary>
    <binary>countersign-console</binary>
    <binary>countersign-gate</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
