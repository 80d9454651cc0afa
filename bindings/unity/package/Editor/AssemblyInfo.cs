using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Sonotrace.Fmod.Editor")]
