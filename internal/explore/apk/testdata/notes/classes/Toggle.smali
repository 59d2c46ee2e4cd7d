.class public Lcom/example/notes/Toggle;
.super Ljava/lang/Object;
.implements Landroid/widget/CompoundButton$OnCheckedChangeListener;
.implements Landroid/view/View$OnLongClickListener;

.method public onCheckedChanged(Landroid/widget/CompoundButton;Z)V
    .locals 0
    return-void
.end method

.method public onLongClick(Landroid/view/View;)Z
    .locals 1
    const/4 v0, 1
    return v0
.end method
