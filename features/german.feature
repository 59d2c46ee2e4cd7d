# language: de
Funktionalität: Andere Sprachen
  Szenario: Zählen
    Angenommen the spec "counter.spec"
    Wenn ich will mehr
    Dann total.text == "1"
