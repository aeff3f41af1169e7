<?xml version="1.0" encoding="UTF-8"?>
<!-- dist/linux.sh fills in the version and the date. -->
<component type="desktop-application">
  <id>org.sagewright.Sagewright</id>
  <name>Sagewright</name>
  <summary>Build, follow and print role-playing characters</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT OR Apache-2.0</project_license>
  <developer_name>The Sagewright authors</developer_name>
  <description>
    <p>
      Sagewright is a character builder for the sage knowledge rules. It guides a new player through a first character,
      gives the exact odds of what each choice will teach, and follows a party through a campaign.
    </p>
    <p>For a GM it makes NPCs by the hundred, and prints sheets, cards and lists. It never uses the network.</p>
  </description>
  <launchable type="desktop-id">sagewright.desktop</launchable>
  <provides>
    <binary>sagewright</binary>
    <binary>sagewright-cli</binary>
    <mediatype>application/x-sagewright+json</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
