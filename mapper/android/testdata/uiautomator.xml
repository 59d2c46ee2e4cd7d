<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
<node class="android.widget.FrameLayout" package="org.example.notes" bounds="[40,400][1040,1400]">
<node class="android.widget.FrameLayout" resource-id="android:id/content" bounds="[40,400][1040,1400]">
<node class="android.widget.TextView" resource-id="android:id/alertTitle" text="New note" bounds="[40,400][1040,500]" />
<node class="com.google.android.material.textfield.TextInputEditText" resource-id="org.example.notes:id/body" text=" milk " content-desc="Body" bounds="[40,500][1040,600]" />
<node class="com.google.android.material.materialswitch.MaterialSwitch" text="Pin" checkable="true" checked="true" bounds="[40,600][500,700]" />
<node class="androidx.appcompat.widget.AppCompatImageView" content-desc="Attach" clickable="true" bounds="[500,600][600,700]" />
<node class="android.widget.ImageView" content-desc="Cover" clickable="false" bounds="[600,600][700,700]" />
<node class="android.widget.Spinner" clickable="true" bounds="[40,700][500,800]"><node class="android.widget.TextView" text="Work" bounds="[40,700][500,800]" /></node>
<node class="androidx.recyclerview.widget.RecyclerView" scrollable="true" bounds="[40,800][1040,1200]">
<node class="android.widget.LinearLayout" clickable="true" bounds="[40,800][1040,900]">
<node class="android.widget.TextView" text="Eggs" bounds="[40,800][300,900]" /><node class="androidx.appcompat.widget.AppCompatImageButton" content-desc="Delete" clickable="true" bounds="[500,800][600,900]" />
</node></node>
<node class="org.example.notes.Pill" clickable="true" bounds="[40,1200][500,1300]"><node class="android.widget.TextView" text="Share" bounds="[40,1200][500,1300]" /></node>
<node class="com.google.android.material.button.MaterialButton" resource-id="android:id/button1" text="Save" enabled="false" bounds="[500,1200][1040,1300]" />
</node></node></hierarchy>UI hierchary dumped to: /dev/tty
