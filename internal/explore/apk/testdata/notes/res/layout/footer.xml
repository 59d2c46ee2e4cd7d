<merge xmlns:android="http://schemas.android.com/apk/res/android">
  <TextView android:id="@+id/help" android:onClick="help"/>
  <include layout="@layout/footer"/>
</merge>
