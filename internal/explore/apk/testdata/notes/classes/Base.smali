.class public Lcom/example/notes/Base;
.super Landroid/app/Activity;

.field protected clear:Landroid/view/View;

.method public onResume()V
    .locals 0
    return-void
.end method

.method public help(Landroid/view/View;)V
    .locals 0
    return-void
.end method
