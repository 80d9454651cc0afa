// What Unity and FMOD do not expose is internal, so that the tests can use it and the package cannot.
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("tests")]
