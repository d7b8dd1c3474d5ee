<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="outside" tilewidth="8" tileheight="8" tilecount="4" columns="2">
 <image source="sheet.png" width="16" height="16"/>
 <tile id="1" type="item">
  <properties>
   <property name="sound" type="file" value="clink.ogg"/>
  </properties>
 </tile>
</tileset>
