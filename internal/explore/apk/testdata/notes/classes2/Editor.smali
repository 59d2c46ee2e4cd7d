.class public Lcom/example/notes/Editor;
.super Lcom/example/notes/Base;

.method public onCreate(Landroid/os/Bundle;)V
    .locals 2
    #log ACTIVITY=com.example.notes.Editor
    const v0, 0x7f020001 # layout/editor
    return-void
.end method

.method public static intent(Landroid/content/Context;)Landroid/content/Intent;
    .locals 2
    new-instance v0, Landroid/content/Intent;
    const-class v1, Lcom/example/notes/Editor;
    invoke-direct {v0, p0, v1}, Landroid/content/Intent;-><init>(Landroid/content/Context;Ljava/lang/Class;)V
    return-object v0
.end method
