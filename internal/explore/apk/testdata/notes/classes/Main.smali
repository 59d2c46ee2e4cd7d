.class public Lcom/example/notes/Main;
.super Lcom/example/notes/Base;
.implements Landroid/view/View$OnClickListener;
.implements Landroid/content/DialogInterface$OnClickListener;

.method public onCreate(Landroid/os/Bundle;)V
    .locals 4
    #log ACTIVITY=com.example.notes.Main
    #log METHOD=<com.example.notes.Main: void onCreate(android.os.Bundle)>
    const/high16 v2, 0x7f020000 # layout/main
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->setContentView(I)V

    # An anonymous class, with a probe between the view and its listener.
    const v2, 0x7f040000 # id/add
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    #log STATEMENT=<com.example.notes.Main: void onCreate(android.os.Bundle)>|r1 = new com.example.notes.Main$1|5
    new-instance v3, Lcom/example/notes/Main$1;
    invoke-virtual {v2, v3}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V

    # A view in an inherited field, which wire reads.
    const v2, 0x7f040001 # id/clear
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    iput-object v2, p0, Lcom/example/notes/Main;->clear:Landroid/view/View;

    # A desugared lambda, and an id that is read from R.
    sget v2, Lcom/example/notes/R$id;->sort:I
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    new-instance v3, Lcom/example/notes/Main$$ExternalSyntheticLambda0;
    invoke-virtual {v2, v3}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V

    const v2, 0x7f040003 # id/done
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    check-cast v2, Landroid/widget/CompoundButton;
    new-instance v3, Lcom/example/notes/Toggle;
    invoke-virtual {v2, v3}, Landroid/widget/CompoundButton;->setOnCheckedChangeListener(Landroid/widget/CompoundButton$OnCheckedChangeListener;)V

    # One of two views, by a branch.
    const v2, 0x7f040004 # id/star
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    if-eqz p1, :chosen
    const v2, 0x0102000a # android:id/list
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    :chosen
    invoke-virtual {v2, v3}, Landroid/view/View;->setOnLongClickListener(Landroid/view/View$OnLongClickListener;)V

    # A view that is overwritten before a listener is set.
    const v2, 0x7f040007 # id/plain
    invoke-virtual {p0, v2}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v2
    const/4 v2, 0
    invoke-virtual {v2, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V
    return-void
.end method

.method public wire()V
    .locals 4
    iget-object v0, p0, Lcom/example/notes/Base;->clear:Landroid/view/View;
    invoke-virtual {v0, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V

    # Ids in an array.
    const/4 v1, 2
    new-array v1, v1, [I
    fill-array-data v1, :ids
    aget v1, v1, v0
    invoke-virtual {p0, v1}, Lcom/example/notes/Main;->findViewById(I)Landroid/view/View;
    move-result-object v1
    invoke-virtual {v1, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V

    # A view that is found by a renamed helper, and passed after a long.
    const v2, 0x7f040008 # id/bound
    invoke-static {v0, v2}, Landroidx/library/a;->b(Landroid/view/View;I)Landroid/view/View;
    move-result-object v3
    const-wide/16 v1, 0
    move-object v0, p0
    invoke-direct/range {v0 .. v3}, Lcom/example/notes/Main;->bind(JLandroid/view/View;)V
    return-void
    :ids
    .array-data 4
    0x7f040005
    0x7f040006
    .end array-data
.end method

.method private bind(JLandroid/view/View;)V
    .locals 0
    invoke-virtual {p3, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V
    return-void
.end method

.method public onClick(Landroid/view/View;)V
    .locals 0
    return-void
.end method

.method public onClick(Landroid/content/DialogInterface;I)V
    .locals 0
    return-void
.end method

.method static synthetic lambda$onCreate$0()V
    .locals 0
    return-void
.end method

.method public about(Landroid/view/View;)V
    .locals 2
    new-instance v0, Landroid/content/Intent;
    invoke-direct {v0}, Landroid/content/Intent;-><init>()V
    const-string v1, "com.example.notes.About"
    invoke-virtual {v0, p0, v1}, Landroid/content/Intent;->setClassName(Landroid/content/Context;Ljava/lang/String;)Landroid/content/Intent;
    move-result-object v0
    invoke-virtual {p0, v0}, Lcom/example/notes/Main;->startActivity(Landroid/content/Intent;)V
    invoke-virtual {p0}, Lcom/example/notes/Main;->startActivityLater()V
    return-void
.end method

.method public onCreateOptionsMenu(Landroid/view/Menu;)Z
    .locals 1
    const/high16 v0, 0x7f030000 # menu/options
    return v0
.end method

.method public onOptionsItemSelected(Landroid/view/MenuItem;)Z
    .locals 1
    const/4 v0, 1
    return v0
.end method

.method public export(Landroid/view/MenuItem;)V
    .locals 0
    return-void
.end method
