<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android">
  <Button android:id="@+id/add"/>
  <Button android:id="@+id/clear"/>
  <Button android:id="@+id/sort"/>
  <CheckBox android:id="@+id/done"/>
  <ImageView android:id="@+id/star"/>
  <Button android:id="@+id/first"/>
  <Button android:id="@+id/second"/>
  <TextView android:id="@+id/plain"/>
  <Button android:id="@+id/bound"/>
  <Button android:id="@+id/shared"/>
  <Button android:onClick="about"/>
  <include layout="@layout/footer"/>
  <include layout="@layout/badge" android:id="@+id/renamed"/>
</LinearLayout>
