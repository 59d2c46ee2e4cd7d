.class public Lcom/example/notes/About;
.super Landroid/app/Activity;

.method public onStart()V
    .locals 0
    return-void
.end method
