.class public Lcom/example/notes/Main$$ExternalSyntheticLambda0;
.super Ljava/lang/Object;
.implements Landroid/view/View$OnClickListener;

.method public onClick(Landroid/view/View;)V
    .locals 0
    invoke-static {}, Lcom/example/notes/Main;->lambda$onCreate$0()V
    return-void
.end method
