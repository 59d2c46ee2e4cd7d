.class public interface abstract Lcom/example/notes/Store;
.super Ljava/lang/Object;

.method public abstract save()V
.end method
