using System;
using System.Linq;
using System.Reflection;

[AttributeUsage(AttributeTargets.Method)]
sealed class TestAttribute : Attribute { }

/// <summary>Runs each static method marked [Test] whose name holds the first argument.</summary>
static class Harness
{
    public static int Run(string[] arguments, Action<Action> around)
    {
        MethodInfo[] tests = typeof(Harness).Assembly.GetTypes()
            .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
            .Where(method => method.IsDefined(typeof(TestAttribute)) && method.Name.Contains(arguments.FirstOrDefault() ?? ""))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                around((Action)Delegate.CreateDelegate(typeof(Action), test));
            }
            catch (Exception error)
            {
                failed++;
                Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {error}\n");
            }
        }
        Console.WriteLine($"{tests.Length - failed} of {tests.Length} passed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }
}

static class Expect
{
    public static void True(bool condition, string what = "the condition")
    {
        if (!condition) throw new Exception($"{what} does not hold");
    }

    public static void Equal<T>(T actual, T expected, string what = "it")
    {
        if (!Equals(actual, expected)) throw new Exception($"{what} is {actual}, and should be {expected}");
    }

    public static void Near(double actual, double expected, double tolerance, string what = "it")
    {
        if (!(Math.Abs(actual - expected) <= tolerance)) throw new Exception($"{what} is {actual}, and should be {expected} ± {tolerance}");
    }

    public static void Refused(Sonotrace.SonoResult result, string named, Action call)
    {
        try
        {
            call();
        }
        catch (Sonotrace.SonoException error)
        {
            Equal(error.Result, result);
            True(error.Message.Contains(named), $"\"{error.Message}\" naming {named}");
            return;
        }
        throw new Exception($"the call with a bad {named} was accepted");
    }

    public static void NoGarbage(Action<int> frame)
    {
        long Allocated(Action<int> work)
        {
            for (int i = 0; i < 300; i++) work(i);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 300; i < 1300; i++) work(i);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        True(Allocated(_ => kept = new object()) >= 16_000, "the meter seeing one object a frame");
        Equal(Allocated(frame), 0, "the bytes allocated in 1,000 frames");
    }

    /// <summary>The library's, by their names.</summary>
    public static int Threads() => System.IO.Directory.GetDirectories("/proc/self/task").Count(task =>
    {
        try { return System.IO.File.ReadAllText(task + "/comm").StartsWith("sono"); }
        catch (System.IO.IOException) { return false; }
    });

    /// <summary>A thread that has been joined stays listed for a moment.</summary>
    public static void NoThreads() =>
        True(System.Threading.SpinWait.SpinUntil(() => Threads() == 0, 2000), "no thread of the library's being left");

    public static object kept;
}
