.class public Lcom/example/notes/Main$1;
.super Ljava/lang/Object;
.implements Landroid/view/View$OnClickListener;

.method public onClick(Landroid/view/View;)V
    .locals 1
    invoke-static {p1}, Lcom/example/notes/Editor;->intent(Landroid/content/Context;)Landroid/content/Intent;
    move-result-object v0
    invoke-virtual {p1, v0}, Landroid/content/Context;->startActivity(Landroid/content/Intent;)V
    return-void
.end method
