.class public Lcom/example/notes/Disk;
.super Ljava/lang/Object;
.implements Lcom/example/notes/Store;

.method public save()V
    .locals 0
    return-void
.end method

.method public onStart()V
    .locals 0
    return-void
.end method
