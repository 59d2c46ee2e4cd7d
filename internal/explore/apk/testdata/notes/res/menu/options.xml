<menu xmlns:android="http://schemas.android.com/apk/res/android">
  <item android:id="@+id/export" android:onClick="export"/>
  <item android:id="@+id/settings"/>
</menu>
