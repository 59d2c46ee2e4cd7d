.class public Lcom/example/notes/Rules;
.super Ljava/lang/Object;

.method public static to(ILcom/example/notes/Store;)I
    .locals 3
    #log METHOD=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|if i0 < 0 goto return i0|3
    if-ltz p0, :end
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|tableswitch(i0)|4
    packed-switch p0, :packed
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|lookupswitch(i0)|5
    sparse-switch p0, :sparse
    :loop
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|i0 = i0 | 1|6
    or-int/lit8 p0, p0, 1
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|goto|7
    goto :loop
    :try
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|interfaceinvoke r0.save()|8
    invoke-interface {p1}, Lcom/example/notes/Store;->save()V
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|i0 = 7|9
    const/4 p0, 7
    :tried
    .catch Ljava/io/IOException; {:try .. :tried} :caught
    .catchall {:try .. :tried} :end
    :end
    return p0
    :caught
    move-exception v2
    #log STATEMENT=<com.example.notes.Rules: int 'to'(int,com.example.notes.Store)>|throw r1|12
    throw v2
    :packed
    .packed-switch 1
    :try
    :end
    .end packed-switch
    :sparse
    .sparse-switch
    100 -> :try
    .end sparse-switch
.end method

.method public static greet()V
    .locals 1
    const-string v0, "\u0000\u00e9\ud83d\ude00"
    return-void
.end method
