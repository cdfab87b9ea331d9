package tessera.glm.family;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import tessera.comm.TesseraException;

class FamilyTest {
    @Test
    void namesAreRsInAnyCase() {
        assertEquals("Gamma, inverse link", Family.named("GAMMA").toString());
        assertEquals(
                "inverse.gaussian, 1/mu^2 link",
                Family.named("Inverse.Gaussian").toString());
        assertEquals("quasipoisson", Family.named("quasi-Poisson").name());
        assertEquals(Link.PROBIT, Family.named("binomial(link = \"probit\")").link());
        assertEquals(Link.LOG, Family.named("Gamma(log)").link());
        assertEquals(Link.LOG, Family.named("poisson()").link());
        assertEquals(Link.INVERSE_SQUARE, Link.named("1/MU^2"));
        assertTrue(assertThrows(TesseraException.class, () -> Family.named("logistic"))
                .getMessage()
                .contains("binomial"));
    }
}
