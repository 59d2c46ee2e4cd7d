<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android">
  <Button android:id="@+id/shared"/>
</LinearLayout>
