<!-- The code holds these numbers. -->
<resources>
  <public type="attr" name="unused" id="0x7f010000"/>
  <attr name="unused" format="string"/>
  <public type="layout" name="main" id="0x7f020000"/>
  <public type="layout" name="editor" id="0x7f020001"/>
  <public type="menu" name="options" id="0x7f030000"/>
  <item type="id" name="add"/>
  <public type="id" name="add" id="0x7f040000"/>
  <item type="id" name="clear"/>
  <public type="id" name="clear" id="0x7f040001"/>
  <item type="id" name="sort"/>
  <public type="id" name="sort" id="0x7f040002"/>
  <item type="id" name="done"/>
  <public type="id" name="done" id="0x7f040003"/>
  <item type="id" name="star"/>
  <public type="id" name="star" id="0x7f040004"/>
  <item type="id" name="first"/>
  <public type="id" name="first" id="0x7f040005"/>
  <item type="id" name="second"/>
  <public type="id" name="second" id="0x7f040006"/>
  <item type="id" name="plain"/>
  <public type="id" name="plain" id="0x7f040007"/>
  <item type="id" name="bound"/>
  <public type="id" name="bound" id="0x7f040008"/>
  <item type="id" name="shared"/>
  <public type="id" name="shared" id="0x7f040009"/>
</resources>
