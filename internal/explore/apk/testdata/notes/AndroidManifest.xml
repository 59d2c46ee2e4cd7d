<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.notes">
  <uses-sdk android:minSdkVersion="21"/>
  <application>
    <activity android:name=".Main"/>
    <activity android:name="Editor"/>
    <activity android:name="com.example.notes.About"/>
    <activity android:name="androidx.library.Licenses"/>
    <activity-alias android:name=".Start" android:targetActivity=".Main"/>
    <service android:name=".Sync"/>
    <receiver android:name=".Boot"/>
    <provider android:name="androidx.library.Startup" android:authorities="com.example.notes.startup"/>
  </application>
</manifest>
