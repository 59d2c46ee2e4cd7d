.class public LLogCheckerClass;
.super Ljava/lang/Object;

.method public static log(Ljava/lang/String;Ljava/lang/String;)V
    .locals 0
    return-void
.end method
