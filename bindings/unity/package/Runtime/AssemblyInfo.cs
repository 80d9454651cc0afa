using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Sonotrace.Editor")]
[assembly: InternalsVisibleTo("Sonotrace.Fmod")]
[assembly: InternalsVisibleTo("Sonotrace.Fmod.Editor")]
