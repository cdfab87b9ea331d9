module example {
    requires tessera.dmat;
    requires tessera.glm;
    requires tessera.io;
}
