<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy index="0" class="hierarchy" rotation="0" width="1080" height="1920">
  <android.widget.FrameLayout package="com.android.systemui" class="android.widget.FrameLayout" bounds="[0,0][1080,60]">
    <android.widget.TextView package="com.android.systemui" class="android.widget.TextView" text="9:26" bounds="[0,0][100,60]" />
  </android.widget.FrameLayout>
  <android.widget.FrameLayout package="org.example.shop" class="android.widget.FrameLayout" bounds="[600,60][1080,300]">
    <android.widget.ListView class="android.widget.ListView" bounds="[600,60][1080,300]">
      <android.widget.LinearLayout class="android.widget.LinearLayout" clickable="true" bounds="[600,60][1080,180]">
        <android.widget.TextView class="android.widget.TextView" resource-id="org.example.shop:id/title" text="Settings" bounds="[600,60][1080,180]" />
      </android.widget.LinearLayout>
    </android.widget.ListView>
  </android.widget.FrameLayout>
  <android.widget.FrameLayout package="org.example.shop" class="android.widget.FrameLayout" bounds="[0,0][1080,1920]">
    <android.widget.TextView class="android.widget.TextView" text="Basket" heading="true" bounds="[0,60][500,160]" />
    <android.widget.TextView class="android.widget.TextView" text="2 items" live-region="1" content-desc="Total" bounds="[0,160][500,260]" />
    <android.widget.EditText class="android.widget.EditText" text="Coupon" hint="Coupon" showing-hint="true" bounds="[0,300][1080,400]" />
    <android.widget.EditText class="android.widget.EditText" text="Note" hint="Note" showing-hint="false" focused="true" bounds="[0,400][1080,500]" />
    <android.widget.EditText class="android.widget.EditText" text="City" hint="City" bounds="[0,500][1080,600]" />
    <android.widget.EditText class="android.widget.EditText" text="•••x" hint="PIN" password="true" bounds="[0,600][1080,700]" />
    <android.view.View class="android.view.View" resource-id="pay" clickable="true" enabled="false" bounds="[0,700][500,800]">
      <android.widget.TextView class="android.widget.TextView" text="Pay" bounds="[20,720][200,780]" />
      <android.widget.Button class="android.widget.Button" text="" bounds="[0,700][500,800]" />
    </android.view.View>
    <android.view.View class="android.view.View" checkable="true" checked="true" clickable="true" bounds="[500,700][1080,800]">
      <android.widget.RadioButton class="android.widget.RadioButton" bounds="[500,700][600,800]" />
      <android.widget.TextView class="android.widget.TextView" text="Express" bounds="[600,700][1080,800]" />
    </android.view.View>
    <android.widget.SeekBar class="android.widget.SeekBar" text="40.0" content-desc="Tip" bounds="[0,800][1080,900]" />
    <androidx.appcompat.app.ActionBar$Tab class="androidx.appcompat.app.ActionBar$Tab" content-desc="Offers" selected="true" bounds="[0,900][500,1000]">
    </androidx.appcompat.app.ActionBar$Tab>
    <o.ˊ☃ class="o.ˊ☃" text="a&#0;b &#55357;&#56832; &lt;&amp;amp;&#10;c" bounds="[0,1000][500,1100]" />
    <android.widget.Button class="android.widget.Button" text="Hidden" displayed="false" bounds="[0,1100][500,1200]" />
    <android.widget.Button class="android.widget.Button" text="Clipped" bounds="[0,2100][500,1920]" />
  </android.widget.FrameLayout>
  <android.widget.Toast package="com.android.settings" class="android.widget.Toast" text="Added" displayed="true" />
</hierarchy>
