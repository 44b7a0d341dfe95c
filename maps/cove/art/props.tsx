<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="props" tilewidth="68" tileheight="64" tilecount="10" columns="0" objectalignment="bottom">
 <tileoffset x="0" y="3" />
 <tile id="0">
  <image source="tree.png" width="40" height="48" />
  <objectgroup>
   <object id="1" x="15.0" y="39" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="1">
  <image source="palm.png" width="40" height="48" />
  <objectgroup>
   <object id="1" x="17.0" y="41" width="6" height="4" />
  </objectgroup>
 </tile>
 <tile id="2">
  <image source="rock.png" width="24" height="18" />
  <objectgroup>
   <object id="1" x="3.0" y="7" width="18" height="8" />
  </objectgroup>
 </tile>
 <tile id="3">
  <image source="bush.png" width="20" height="16" />
  <objectgroup>
   <object id="1" x="3.0" y="7" width="14" height="6" />
  </objectgroup>
 </tile>
 <tile id="4">
  <image source="hut.png" width="68" height="64" />
  <objectgroup>
   <object id="1" x="6.0" y="35" width="56" height="26" />
  </objectgroup>
 </tile>
 <tile id="5">
  <image source="barrel.png" width="14" height="18" />
  <objectgroup>
   <object id="1" x="2.0" y="9" width="10" height="6" />
  </objectgroup>
 </tile>
 <tile id="6">
  <image source="pole.png" width="8" height="36" />
  <objectgroup>
   <object id="1" x="2.5" y="30" width="3" height="3" />
  </objectgroup>
 </tile>
 <tile id="7">
  <image source="fire_0.png" width="20" height="22" />
  <objectgroup>
   <object id="1" x="2.0" y="12" width="16" height="7" />
  </objectgroup>
  <animation>
   <frame tileid="7" duration="130" />
   <frame tileid="8" duration="130" />
   <frame tileid="9" duration="130" />
   <frame tileid="8" duration="130" />
  </animation>
 </tile>
 <tile id="8">
  <image source="fire_1.png" width="20" height="22" />
 </tile>
 <tile id="9">
  <image source="fire_2.png" width="20" height="22" />
 </tile>
</tileset>