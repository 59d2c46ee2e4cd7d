.class public Lcom/example/notes/Cloud;
.super Lcom/example/notes/Disk;

.method public save()V
    .locals 0
    invoke-super {p0}, Lcom/example/notes/Disk;->save()V
    return-void
.end method
