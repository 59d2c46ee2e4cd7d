<?xml version="1.0" encoding="UTF-8"?>
<snapshot format="1" url="http://shop.test/cart" title="Cart &amp; more">
  <document tag="html" bounds="0,0 1280x800">
    <heading name="Your cart" tag="h1" id="top">Your   cart</heading>
    <textbox name="Coupon" value=" a_x0001_b " tag="input" id="coupon" attr.name="code" focused="true" field="true" bounds="8,-16 120x40"/>
    <list tag="ul" class="items">
      <listitem tag="li" id="tea" data-key="1">
        <checkbox name="Tea" tag="input" id="tea-box" checked="true"/>
        <button name="Remove" tag="button" id="tea-remove">Remove</button>
      </listitem>
      <listitem tag="li" id="milk" data-key="it's &quot;milk&quot;">
        <checkbox name="Milk" tag="input" id="milk-box" attr.checked=""/>
        <button name="Remove" tag="button" id="milk-remove" enabled="false">Remove</button>
      </listitem>
    </list>
    <paragraph tag="p" id="total">
      <text>Total: $</text>
      <strong tag="b" id="sum" inline="true">12</strong>
      <generic tag="span" id="debug" visible="false" inline="true">debug</generic>
    </paragraph>
    <button name="a.c" tag="button" id="dot"/>
    <button name="abc" tag="button" id="letters"/>
    <button name="Pay" tag="button" id="pay" visible="false">Pay</button>
  </document>
</snapshot>
