<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sagewright+json">
    <comment>Sagewright roster</comment>
    <sub-class-of type="application/json"/>
    <icon name="sagewright"/>
    <glob pattern="*.sagewright"/>
  </mime-type>
</mime-info>
