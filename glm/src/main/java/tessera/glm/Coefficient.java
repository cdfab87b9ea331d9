package tessera.glm;

/**
 * A row of the coefficient table. What does not exist is NaN, as are all four numbers of an aliased or diverging term.
 *
 * @param statistic z, or t where the dispersion is estimated
 */
public record Coefficient(String term, double estimate, double stdError, double statistic, double pValue) {}
