.class public Landroidx/library/a;
.super Ljava/lang/Object;

.method public static b(Landroid/view/View;I)Landroid/view/View;
    .locals 2
    #log METHOD=<androidx.library.a: android.view.View b(android.view.View,int)>
    return-object p0
.end method
